client:
  # The call passes null for a boolean. codemode refuses it before it is sent.
  - http-custom-headers:sep-2243-client-omit-null
  # The driver echoes the schema that codemode lists, which is simplified for strict clients.
  - json-schema-2020-12-preservation
  # Extensions that codemode does not offer: grants with no user, and tokens bound to a key.
  - auth/client-credentials-basic
  - auth/client-credentials-jwt
  - auth/enterprise-managed-authorization
  - auth/wif-jwt-bearer
  - auth/dpop
  - auth/dpop-nonce
