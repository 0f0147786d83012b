"""OpenNebula for tests: a stand-in for oned 7.4 with dummy drivers, or a real one.

`account`, `proxy` and `adapter` work with either. The other modules are the stand-in: start at
`daemon`, which holds its state and its controls, and `server`, which speaks XML-RPC.
"""
