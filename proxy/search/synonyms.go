package search

import (
	"slices"
	"strings"
	"sync"
)

// synonymGroups are the verbs and abbreviations that software uses interchangeably.
const synonymGroups = `
get fetch retrieve read show view display
list show enumerate
search find lookup query
create add new make
update edit modify change set
delete remove erase drop destroy
run execute invoke
start launch begin
stop terminate kill cancel
send post publish
write save store
directory folder dir
repository repo
database db
configuration config settings
information info details
documentation docs
application app
image picture photo
message msg
environment env
authentication auth login
statistics stats
kubernetes k8s`

// synonyms maps a stem to the stems that can stand for it.
var synonyms = sync.OnceValue(func() map[string][]string {
	table := map[string][]string{}
	for group := range strings.Lines(synonymGroups) {
		var stems []string
		for word := range strings.FieldsSeq(group) {
			stems = append(stems, stem(word))
		}
		for i, root := range stems {
			table[root] = slices.Concat(table[root], stems[:i], stems[i+1:])
		}
	}
	return table
})
