server:
  # Sampling and roots are not passed on.
  - input-required-result-basic-sampling
  - input-required-result-basic-list-roots
  - input-required-result-multiple-input-requests
  - input-required-result-capability-check
  # codemode has no tool that needs a capability of the client's. The fixture's refusal comes as a tool's error.
  - server-stateless:sep-2575-server-rejects-undeclared-capability
  - server-stateless:sep-2575-missing-capability-http-400
  # The suite wants the fixture's key for a question. codemode numbers them, since one round may hold several servers'.
  - input-required-result-basic-elicitation
  # The suite answers under that key, with no requestState, so the question is asked afresh (a warning).
  - input-required-result-ignore-extra-params
  # The fixture adds a tool that an earlier check made it add. The list is the same, so no change is announced (a warning).
  - server-stateless:sep-2575-server-sends-tools-list-changed-on-subscription
  # Model APIs refuse allOf at the top of a schema. It is merged away, and additionalProperties goes with it.
  - json-schema-2020-12:json-schema-2020-12-additionalProperties
  - json-schema-2020-12:sep-2106-composition-keywords-preserved
  # Listed schemas have no x-mcp-header: codemode sets those headers itself when it calls the server.
  - http-custom-header-server-validation
  # The tasks extension is not advertised.
  - tasks-lifecycle
  - tasks-capability-negotiation
  - tasks-wire-fields
  - tasks-request-state-removal
  - tasks-mrtr-input
  - tasks-request-headers
  - tasks-dispatch-and-envelope
  - tasks-required-task-error
  - tasks-mrtr-composition
