package star

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// same tells 1 from 1.0 and a list from a tuple, which == does not do everywhere.
const same = "\ndef same(got, want):\n  assert repr(got) == repr(want), f'got {got!r}, want {want!r}'\n"

// TestAgreesWithPython runs scripts of assertions both here and under Python.
func TestAgreesWithPython(t *testing.T) {
	files, _ := filepath.Glob("testdata/agree/*.py")
	if len(files) == 0 {
		t.Fatal("there are no scripts")
	}
	noPython := exec.CommandContext(t.Context(), "python3", "-c", "import sys, zoneinfo; zoneinfo.ZoneInfo('UTC'); assert sys.version_info >= (3, 11)").Run()
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		source := same + string(text)
		t.Run(filepath.Base(file), func(t *testing.T) {
			if _, err := (Executor{}).Execute(t.Context(), request(source), new(fakeHost)); err != nil {
				t.Error(err)
			}
		})
		t.Run("python3/"+filepath.Base(file), func(t *testing.T) {
			if noPython != nil {
				t.Skip("needs Python 3.11 with time zones")
			}
			if out, err := exec.CommandContext(t.Context(), "python3", "-c", source).CombinedOutput(); err != nil {
				t.Errorf("%v\n%s", err, out)
			}
		})
	}
}
