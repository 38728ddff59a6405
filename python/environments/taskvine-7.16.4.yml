channels: [conda-forge, nodefaults]
dependencies: [ndcctools=7.16.4]
