// Node loads this first under `wsfuzz run --instrument`. As each socket closes,
// it writes V8's block coverage since the last one to wsfuzz's counters.
'use strict';

const fs = require('fs');
const inspector = require('inspector');
const net = require('net');

const file = fs.openSync(process.env.WSFUZZ_COVERAGE_FILE, 'r+');
const counters = Buffer.alloc(fs.fstatSync(file).size);
const session = new inspector.Session();
session.connect();
session.post('Profiler.enable');
session.post('Profiler.startPreciseCoverage', {callCount: true, detailed: true});

// FNV-1a, one number at a time.
const mix = (hash, number) => Math.imul(hash ^ number, 0x01000193) >>> 0;

function writeCoverage(error, coverage) {
  if (error) throw error;
  counters.fill(0);
  for (const {url, functions} of coverage.result) {
    if (url.startsWith('node:') || url.endsWith('/coverage.cjs')) continue;
    const script = Buffer.from(url).reduce(mix, 0x811c9dc5);
    for (const {ranges} of functions) {
      // V8 lists a block only where its count differs from the one around it,
      // so a block that was skipped is news as well.
      for (const {startOffset, endOffset, count} of ranges) {
        const hash = [startOffset, endOffset, count > 0].reduce(mix, script);
        counters[(hash >>> 8) % counters.length] = Math.min(count, 255) || 1;
      }
    }
  }
  fs.writeSync(file, counters, 0, counters.length, 0);
}

const emit = net.Socket.prototype.emit;
net.Socket.prototype.emit = function (event, ...rest) {
  const hadListeners = emit.call(this, event, ...rest);
  if (event === 'close') session.post('Profiler.takePreciseCoverage', writeCoverage);
  return hadListeners;
};
