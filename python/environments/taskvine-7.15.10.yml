channels: [conda-forge, nodefaults]
dependencies: [ndcctools=7.15.10]
