/** The one error that decoding gives for records that it cannot read. */
export class DamagedPictureError extends Error {
  override readonly name = 'DamagedPictureError';
  readonly code = 'damaged_picture';

  constructor(reason: string, options?: ErrorOptions) {
    super(`This stored picture cannot be read: ${reason}.`, options);
  }
}
