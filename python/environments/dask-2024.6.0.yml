channels: [conda-forge, nodefaults]
dependencies: [python=3.12, distributed=2024.6.0]
