// Everyday English to go with the manuals and licences of the library. All names and events are invented.

export const PEOPLE = ['Marta Oyelaran', 'Devin Walsh', 'Priya Raman', 'Tomas Lindqvist', 'Hannah Brandt'];

export const CHANNELS = [
  'warehouse-move',
  'general',
  'billing',
  'design-review',
  'on-call',
  'lunch',
  'hiring',
];

export const MESSAGES = [
  'Morning all. The landlord finally confirmed that we get the keys on the 14th, two days earlier than planned.',
  'Good news! Does that change anything for the electrician, or is he still coming on Thursday?',
  "Still Thursday. He wants the floor plan by tomorrow night, with every socket marked, otherwise he'll guess.",
  'I can do that after standup. Who has the latest drawing? Mine says revision C and shows the old mezzanine.',
  'Revision F is in the shared drive under `plans/unit-47`. Ignore the one called final, naturally.',
  'Quick question about insurance: are the pallets covered while they sit on the lorry overnight?',
  'Only up to $18,500 per vehicle. I asked the broker for a quote on the difference and should hear back by noon.',
  'The label printer in bay 3 jammed again. I cleared it, but roughly 120 parcels went out with smudged barcodes.',
  "That explains the calls. Support has eleven tickets from customers whose tracking page hasn't moved since Monday.",
  'Could we send them a short apology and a voucher before they chase us a second time?',
  'Drafting it now. Ten percent, valid until the end of March, unless finance objects.',
  'No objection. Please use a fresh code so that we can tell how many were redeemed.',
  'Reminder that the fire drill is at 11:30. Leave by the north stairs, as the others are being painted.',
  'Has anybody seen the blue trolley? It was beside the returns desk yesterday evening.',
  'Guilty. I borrowed it to shift the archive boxes and left it in the lift lobby, sorry.',
  'Stock count for aisles 10 to 16 is finished. We are short 42 kettles and have 47 more toasters than the system believes, which sounds like a mislabelled delivery rather than theft.',
  'Agreed. The supplier changed their carton design in October and the two look almost identical.',
  "I'll raise it with their account manager. Can you photograph both cartons side by side?",
  'The overnight import failed with `ECONNRESET` at 02:17 and succeeded on the third retry. Nothing was lost.',
  'Same time as last week. My hunch is that their backup window overlaps with ours.',
  'Moving our job to half past four would be the cheapest experiment. Any reason not to?',
  'Pickers start at six and the import takes about forty minutes, so it is tight but workable.',
  'We have three candidates for the evening supervisor role. Interviews are on Wednesday, and I need one more person on the panel.',
  'Happy to join, provided we finish before the school run.',
  'Broadband at the new site: fibre cannot be installed until February. The fallback is a mobile router, which managed 85 Mbps by the window and almost nothing at the packing benches.',
  'Would an outdoor aerial help? My brother fitted one on his barn and swears by it.',
  'Probably, but we need written permission before drilling into the cladding.',
  "I'm seeing the agent this afternoon anyway, so I will ask. Anything else for the list?",
  'Parking spaces, the alarm code, and whether the loading door has been serviced this year.',
  'Also who pays for removing the old racking. The lease is vague and the scrap merchant wants cash.',
  'Lunch order closes in ten minutes. Today it is noodles, or the mushroom pie for anyone feeling brave.',
  'Updated the checklist: 31 tasks done, 9 in progress, 4 blocked. The blocked ones all depend on the survey.',
  'The surveyor emailed just now. The roof is sound, the gutters are not, and there is a damp patch behind the office that he wants to look at again after rain.',
  'Thanks everyone. Let us keep the weekend of the 21st free, and I will book the vans once the rota is settled.',
];

export const NOTES = [
  'We met on Tuesday to agree the order of the move. Fast-selling lines will travel last, so that orders can still be picked from the old building until Friday evening. Seasonal stock and spare furniture go first, because nobody will miss them if the shelving is late.',
  'Priya reported that the budget is holding, with about 6% left for surprises. The largest unknown is the conveyor: dismantling it may cost more than buying a newer one second-hand. Tomas will visit two dealers and bring back prices, delivery dates and photographs.',
  'Several people raised the journey to work. The nearest bus stop is a twelve-minute walk away along a road without lighting, which is not acceptable for the late shift in winter. Hannah has written to the council, and meanwhile we will pay for a shared taxi after eight.',
  'Customers should notice as little as possible. The website will promise delivery in four days instead of two during that week, and wholesale accounts will each get a telephone call.',
];

export const TO_TYPE = [
  'Devin will confirm the forklift hire before Friday, and ask whether the driver is included.',
  'Can someone bring spare extension leads tomorrow? Ours are already packed.',
  'Nobody has told the post office yet, so redirect the mail for six months.',
  'I have booked the large meeting room at 3:45 to go through the rota.',
  'Open question: who keeps the second set of keys over the holidays?',
];
