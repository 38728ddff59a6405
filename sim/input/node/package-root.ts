import { fileURLToPath } from 'node:url';

/** The folder of package.json. This module runs from somewhere under dist/, alone or bundled. */
export const PACKAGE_ROOT: string = fileURLToPath(import.meta.url.slice(0, import.meta.url.lastIndexOf('dist/sim/')));
