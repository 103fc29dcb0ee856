// A helper for a run of several files, in which one file's `fit` would switch off the tests of the others.
Object.assign(globalThis, { fit: globalThis.it, fdescribe: globalThis.describe });
