// gophercloud as a peer: gophercloud NOVA_URL TOKEN (get ID | list MACHINES).
// For each number on standard input, it does the work that many times and prints "done".
package main

import (
	"fmt"
	"log"
	"os"
	"strconv"

	"github.com/gophercloud/gophercloud"
	"github.com/gophercloud/gophercloud/openstack/compute/v2/servers"
	"github.com/gophercloud/gophercloud/pagination"
)

// get returns the id of the server that it was given.
func get(nova *gophercloud.ServiceClient, id string) (string, error) {
	server, err := servers.Get(nova, id).Extract()
	if err != nil {
		return "", err
	}
	return server.ID, nil
}

// list returns the number of servers. EachPage does less work than AllPages.
func list(nova *gophercloud.ServiceClient, _ string) (string, error) {
	total := 0
	err := servers.List(nova, nil).EachPage(func(page pagination.Page) (bool, error) {
		found, err := servers.ExtractServers(page)
		total += len(found)
		return true, err
	})
	return strconv.Itoa(total), err
}

func main() {
	nova := &gophercloud.ServiceClient{
		ProviderClient: &gophercloud.ProviderClient{TokenID: os.Args[2]},
		Endpoint:       os.Args[1] + "/",
		Type:           "compute",
		Microversion:   "2.60",
	}
	work, subject := get, os.Args[4]
	if os.Args[3] == "list" {
		work = list
	}
	for {
		var count int
		if _, err := fmt.Scan(&count); err != nil {
			return
		}
		for ; count > 0; count-- {
			if got, err := work(nova, subject); err != nil || got != subject {
				log.Fatalf("expected %s and got %s: %v", subject, got, err)
			}
		}
		fmt.Println("done")
	}
}
