server:
  # Log messages, sampling and resource subscriptions are not passed on, or advertised.
  - tools-call-with-logging
  - tools-call-sampling
  - resources-subscribe
  - resources-unsubscribe
  # Streams cannot be resumed, so they have no priming event and no retry field (warnings).
  - server-sse-polling:server-sse-priming-event
  - server-sse-polling:server-sse-retry-field
  # Model APIs refuse allOf at the top of a schema. It is merged away, and additionalProperties goes with it.
  - json-schema-2020-12:json-schema-2020-12-additionalProperties
