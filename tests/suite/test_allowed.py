"""A provider's configuration limits the images and sizes on offer."""

import contextlib
from fnmatch import fnmatch

from suite.roster import on_each_cloud
from support.occi import mixin, refused


@contextlib.contextmanager
def briefly(serve):
    gateway = serve()
    yield gateway.client("admin")
    gateway.stop()


def terms(reply, scheme):
    return {each.removeprefix(scheme) for each in reply.categories if each.startswith(scheme)}


@on_each_cloud(having="fixed sizes")
def test_only_an_allowed_size_is_offered_or_picked(request, adapter, cloud_name):
    adapter.provider["allowed_sizes"] = [adapter.medium_sizes]
    admin = request.getfixturevalue("admin")  # the gateway starts only now
    scheme = f"urn:dragoman:{adapter.name}:resource_tpl#"
    offered = terms(admin.get("/-/"), scheme)
    assert all(fnmatch(term, adapter.medium_sizes) for term in offered)

    vm = admin.create("compute", cores=1, memory=0.5)
    [picked] = terms(admin.get(vm), scheme)
    assert picked in offered
    assert adapter.compute(vm)["memory"] > 1


@on_each_cloud()
def test_only_an_allowed_image_is_offered_or_used(serve, adapter, cloud_name):
    del adapter.provider["images"]  # which would be allowed anyway
    scheme = f"urn:dragoman:{adapter.name}:os_tpl#"
    with briefly(serve) as admin:
        image = min(terms(admin.get("/-/"), scheme))

    adapter.provider["allowed_images"] = ["no-such-*"]
    with briefly(serve) as admin:
        assert terms(admin.get("/-/"), scheme) == set()
        with refused(404, image):
            admin.create("compute", mixin(image, scheme))
        assert admin.list("compute") == []

    adapter.provider["allowed_images"] = ["no-such-*", image]
    with briefly(serve) as admin:
        assert terms(admin.get("/-/"), scheme) == {image}
        assert terms(admin.get(admin.create("compute", mixin(image, scheme))), scheme) == {image}
