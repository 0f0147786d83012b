"""Each service's Paste pipelines, which Debian ships only with its daemon packages."""

TOKEN = "keystonemiddleware.auth_token:filter_factory"
SIZE_LIMIT = "oslo_middleware:RequestBodySizeLimiter.factory"


def mounted(name, mapper, mounts):
    """The sections of a Paste file. `mounts` maps a URL prefix to [filter, ..., application]."""
    sections = {f"composite:{name}": {"use": mapper}}
    for number, (prefix, (*filters, application)) in enumerate(mounts.items()):
        mount = f"mount{number}"
        steps = {f"{mount}_{place}": factory for place, factory in enumerate(filters)}
        sections[f"composite:{name}"][prefix] = mount
        sections[f"pipeline:{mount}"] = {"pipeline": " ".join([*steps, f"{mount}_app"])}
        sections[f"app:{mount}_app"] = {"paste.app_factory": application}
        for step, factory in steps.items():
            sections[f"filter:{step}"] = {"paste.filter_factory": factory}
    return sections


def nova():
    request_id = "nova.api.compute_req_id:ComputeReqIdMiddleware.factory"
    faults = "nova.api.openstack:FaultWrapper.factory"
    context = "nova.api.auth:NovaKeystoneContext.factory"
    router = "nova.api.openstack.compute:APIRouterV21.factory"
    mounts = {
        "/": [faults, "nova.api.openstack.compute.versions:Versions.factory"],
        "/v2.1": [request_id, faults, "nova.api.openstack.compute.versions:VersionsV2.factory"],
        "/v2.1/+": [request_id, faults, SIZE_LIMIT, TOKEN, context, router],
    }
    return mounted("osapi_compute", "call:nova.api.openstack.urlmap:urlmap_factory", mounts)


def cinder():
    request_id = "cinder.api.middleware.request_id:RequestId.factory"
    faults = "cinder.api.middleware.fault:FaultWrapper.factory"
    context = "cinder.api.middleware.auth:CinderKeystoneContext.factory"
    router = "cinder.api.v3.router:APIRouter.factory"
    mounts = {
        "/": [request_id, faults, "cinder.api.versions:Versions.factory"],
        "/v3": [request_id, faults, SIZE_LIMIT, TOKEN, context, router],
    }
    return mounted("osapi_volume", "call:cinder.api:root_app_factory", mounts)


def neutron():
    mounts = {
        "/": ["neutron.pecan_wsgi.app:versions_factory"],
        "/v2.0": [
            "oslo_middleware:RequestId.factory",
            "oslo_middleware:CatchErrors.factory",
            TOKEN,
            "neutron.auth:NeutronKeystoneContext.factory",
            "neutron.api.extensions:plugin_aware_extension_middleware_factory",
            "neutron.api.v2.router:APIRouter.factory",
        ],
    }
    return mounted("neutron", "egg:Paste#urlmap", mounts)


def glance():
    negotiation = "glance.api.middleware.version_negotiation:VersionNegotiationFilter.factory"
    context = "glance.api.middleware.context:ContextMiddleware.factory"
    mounts = {
        "/": [negotiation, "glance.api.versions:create_resource"],
        "/v2": [TOKEN, context, "glance.api.v2.router:API.factory"],
    }
    return mounted("glance-api", "egg:Paste#urlmap", mounts)
