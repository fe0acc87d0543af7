import './privacy.css';
import { AccessLog } from './access-log.tsx';
import { ForgetForm } from './forget-form.tsx';

export function Privacy() {
  return (
    <div class="privacy">
      <ForgetForm />
      <AccessLog />
    </div>
  );
}
