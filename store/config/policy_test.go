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

func TestARestrictionIsReadWidely(t *testing.T) {
	call := Call{Server: "git-hub", Tool: "delete_all"}
	for match, want := range map[Pattern]bool{
		"GitHub.delete-all": true, "git-hub": true, "git-hub__delete_all": true, "git-hub__*": true, "Git-Hub.Delete-*": true, "github__DeleteAll*": true,
		"git-hub.delete": false, "git": false, "git-hub.": false, "*hub": false, "git-hub.del_*": false, "delete_all": false,
	} {
		if (Rule{Match: match, Action: Deny}).Covers(call) != want || (Rule{Match: match, Action: Allow}).Covers(call) {
			t.Errorf("%s: want a denial %t, and no permission", match, want)
		}
	}
}

func TestALooseRuleHidesNoStricterOne(t *testing.T) {
	for _, policy := range []Policy{
		{{Match: "Hub", Action: Ask}, {Match: "hub.drop", Action: Deny}},
		{{Match: "Hub", Action: Deny}, {Match: "hub.drop", Action: Ask}},
		{{Match: "Hub", Action: Deny}, {Match: "*", Action: Allow}},
	} {
		if got := policy.Decide(Call{Server: "hub", Tool: "drop"}); got.Action != Deny {
			t.Errorf("%v gave %v", policy, got)
		}
	}
}
