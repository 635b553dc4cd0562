- {id: 7, name: Grace}
- id: 8
  name: Alan
