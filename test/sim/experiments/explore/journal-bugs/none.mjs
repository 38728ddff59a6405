export default { seam: 'manager', survives: ['crash', 'pause'], create: (_setup, builtin) => builtin() };
