// gophercloud as a peer: gophercloud NOVA_URL TOKEN (get ID | linked ID NEUTRON_URL | list MACHINES).
// For each number on standard input, it does the work that many times and prints "done".
package main

import (
	"fmt"
	"log"
	"os"
	"strconv"

	"github.com/gophercloud/gophercloud"
	"github.com/gophercloud/gophercloud/openstack/compute/v2/servers"
	"github.com/gophercloud/gophercloud/openstack/networking/v2/ports"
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

// getLinked also reads the server's one port, which is what its links are made of.
func getLinked(nova *gophercloud.ServiceClient, id string) (string, error) {
	neutron := gophercloud.ServiceClient{ProviderClient: nova.ProviderClient, Endpoint: os.Args[5] + "/"}
	var found []ports.Port
	err := ports.List(&neutron, ports.ListOpts{DeviceID: id}).EachPage(
		func(page pagination.Page) (more bool, err error) {
			found, err = ports.ExtractPorts(page)
			return true, err
		})
	if len(found) != 1 {
		return "", fmt.Errorf("%d ports: %v", len(found), err)
	}
	return get(nova, found[0].DeviceID)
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
	works := map[string]func(*gophercloud.ServiceClient, string) (string, error){
		"get": get, "linked": getLinked, "list": list,
	}
	work, subject := works[os.Args[3]], os.Args[4]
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
