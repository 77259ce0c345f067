"""Controls who may use the workspace: roles, sign-in and API tokens."""
