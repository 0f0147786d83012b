// The AWS SDK for JavaScript as a peer: node create.js ENDPOINT IMAGE CONCURRENCY.
// For each number on standard input, it launches that many machines and prints "done".
const assert = require("node:assert");
const readline = require("node:readline");
const { EC2Client, RunInstancesCommand } = require("@aws-sdk/client-ec2");

async function main(endpoint, image, concurrency) {
  const credentials = { accessKeyId: "key", secretAccessKey: "secret" };
  const requestHandler = { httpAgent: { keepAlive: true, maxSockets: Number(concurrency) } };
  const client = new EC2Client({ region: "us-east-1", endpoint, credentials, requestHandler });
  const launch = { ImageId: image, InstanceType: "t3.micro", MinCount: 1, MaxCount: 1 };
  for await (const line of readline.createInterface({ input: process.stdin })) {
    let left = Number(line);
    const work = async () => {
      while (left-- > 0) {
        const reply = await client.send(new RunInstancesCommand(launch));
        assert.match(reply.Instances[0].InstanceId, /^i-/);
      }
    };
    await Promise.all(Array.from({ length: Number(concurrency) }, work));
    console.log("done");
  }
  client.destroy();
}

main(...process.argv.slice(2));
