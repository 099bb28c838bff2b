// Preloaded into the suite, whose servers name no host and so would listen on every interface.
// They read their port straight after listen(), which only this lower hook leaves synchronous.
const {prototype} = require('node:net').Server;
const bind = prototype._listen2;
if (typeof bind !== 'function') throw new Error('this version of Node cannot be held to loopback');

/**
 * @param {string | null} address
 * @param {number} port
 * @param {number} family
 * @param {...unknown} rest
 */
prototype._listen2 = function (address, port, family, ...rest) {
  const isPipe = port === -1;
  return isPipe ? bind.call(this, address, port, family, ...rest) : bind.call(this, '127.0.0.1', port, 4, ...rest);
};
