// The AWS SDK for Go as a peer: describe ENDPOINT INSTANCE_ID.
// For each number on standard input, it describes the machine that many times and prints "done".
package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
)

// buffered sends each request in one piece. Otherwise a quick reply can overtake the end of the
// body, and the SDK then pays for a new connection.
type buffered struct{ http.Client }

func (client *buffered) Do(request *http.Request) (*http.Response, error) {
	body, err := io.ReadAll(request.Body)
	if err != nil {
		return nil, err
	}
	request.Body = io.NopCloser(bytes.NewReader(body))
	return client.Client.Do(request)
}

func describe(client *ec2.Client, id string) {
	filter := types.Filter{Name: aws.String("instance-id"), Values: []string{id}}
	input := ec2.DescribeInstancesInput{Filters: []types.Filter{filter}}
	reply, err := client.DescribeInstances(context.Background(), &input)
	if err != nil {
		log.Fatal(err)
	}
	if found := *reply.Reservations[0].Instances[0].InstanceId; found != id {
		log.Fatalf("asked for %s and got %s", id, found)
	}
}

func main() {
	client := ec2.New(ec2.Options{
		Region:           "us-east-1",
		EndpointResolver: ec2.EndpointResolverFromURL(os.Args[1]),
		Credentials:      credentials.NewStaticCredentialsProvider("key", "secret", ""),
		HTTPClient:       &buffered{},
	})
	for {
		var count int
		if _, err := fmt.Scan(&count); err != nil {
			return
		}
		for ; count > 0; count-- {
			describe(client, os.Args[2])
		}
		fmt.Println("done")
	}
}
