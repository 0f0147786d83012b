// The AWS SDK for JavaScript as a peer: node list.js ENDPOINT MACHINES.
// For each number on standard input, it lists the machines that many times and prints "done".
const assert = require("node:assert");
const readline = require("node:readline");
const { DescribeInstancesCommand, EC2Client } = require("@aws-sdk/client-ec2");

async function main(endpoint, machines) {
  const credentials = { accessKeyId: "key", secretAccessKey: "secret" };
  const client = new EC2Client({ region: "us-east-1", endpoint, credentials });
  for await (const line of readline.createInterface({ input: process.stdin })) {
    for (let count = Number(line); count > 0; count--) {
      const reply = await client.send(new DescribeInstancesCommand({ MaxResults: 1000 }));
      assert.strictEqual(reply.Reservations.length, Number(machines));
    }
    console.log("done");
  }
  client.destroy();
}

main(...process.argv.slice(2));
