"""Libcloud as a peer: libcloud_nova.py NOVA_URL TOKEN (get ID | list MACHINES).

For each number on standard input, it does the work that many times and prints "done".
"""

import sys

from libcloud.compute.drivers.openstack import OpenStackNodeDriver


def main(url, token, work, subject):
    driver = OpenStackNodeDriver(
        "unused",
        "unused",
        api_version="2.0",
        ex_tenant_name="unused",
        ex_force_auth_url=url,
        ex_force_base_url=url,
        ex_force_auth_token=token,
    )
    for line in sys.stdin:
        for _ in range(int(line)):
            if work == "get":
                assert driver.ex_get_node_details(subject).id == subject
            else:
                assert len(driver.list_nodes()) == int(subject)
        print("done", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
