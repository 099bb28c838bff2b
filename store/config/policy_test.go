package config

import "testing"

func TestOnlyItsExactNameAllowsATwin(t *testing.T) {
	policy := Policy{{Match: "crm.get_user", Action: Allow}, {Match: "crm.*", Action: Deny}}
	for call, want := range map[Call]Action{
		{Server: "crm", Tool: "get-user"}:                Allow,
		{Server: "crm", Tool: "get-user", HasTwin: true}: Deny,
		{Server: "crm", Tool: "get_user", HasTwin: true}: Allow,
	} {
		if got := policy.Decide(call).Action; got != want {
			t.Errorf("%+v: %s, want %s", call, got, want)
		}
	}
}
