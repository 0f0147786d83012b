// The npm package opennebula as a peer: node node_one.js URL USER:PASSWORD (get ID | list MACHINES).
// For each number on standard input, it does the work that many times and prints "done".
const assert = require("node:assert");
const readline = require("node:readline");
const { promisify } = require("node:util");
const OpenNebula = require("opennebula");

async function main(endpoint, login, work, subject) {
  const one = new OpenNebula(login, endpoint);
  const vm = one.getVM(Number(subject));
  const info = promisify(vm.info).bind(vm);
  const getVMs = promisify(one.getVMs).bind(one);
  const answer = {
    get: async () => (await info()).VM.ID,
    list: async () => String((await getVMs()).length),
  }[work];
  for await (const line of readline.createInterface({ input: process.stdin })) {
    for (let count = Number(line); count > 0; count--) {
      assert.strictEqual(await answer(), subject);
    }
    console.log("done");
  }
}

main(...process.argv.slice(2));
