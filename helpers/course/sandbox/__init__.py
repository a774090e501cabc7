"""The sandbox: the confined process that runs a submission, and the plain data that crosses to it."""
