channels: [conda-forge, nodefaults]
dependencies: [ndcctools=7.10.0]
