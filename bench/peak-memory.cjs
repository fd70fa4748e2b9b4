// Preloaded into a measured process, to tell its peak resident memory in KiB on descriptor 3.
process.on('exit', () => process.getBuiltinModule('fs').writeSync(3, String(process.resourceUsage().maxRSS)));
