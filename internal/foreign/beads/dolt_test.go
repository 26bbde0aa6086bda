package beads

import (
	"encoding/hex"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestOnlyAChangeToTheProjectsOwnDatabaseLeavesItsFileBehind(t *testing.T) {
	// This is how a journal of bd 1.0.5 ended, after a write at the time below.
	journal, _ := hex.DecodeString("8b805f9de0530e92" + "00000028010104000000006b393aa5022515bd65ff2b40462942a4c99897c4cef21cd9158c5233ad")
	wrote := time.Unix(0x6b393aa5, 0)
	for _, c := range []struct {
		name, mode, database string
		exported             time.Duration
		lags                 bool
	}{
		{"a read after the export", "embedded", ".beads/embeddeddolt/t", time.Minute, false},
		{"a write after the export", "embedded", ".beads/embeddeddolt/t", -time.Minute, true},
		{"the project's server", "server", ".beads/dolt/t", -time.Minute, true},
		{"the shared server", "server", "home/.beads/shared-server/dolt/t", -time.Minute, true},
		{"another project on the shared server", "server", "home/.beads/shared-server/dolt/other", -time.Minute, false},
	} {
		root := t.TempDir()
		t.Setenv("HOME", filepath.Join(root, "home"))
		t.Setenv("BEADS_SHARED_SERVER_DIR", "")
		t.Setenv("BEADS_DOLT_DATA_DIR", "")
		write := func(name, text string, at time.Time) {
			path := filepath.Join(root, name)
			_ = os.MkdirAll(filepath.Dir(path), 0o777)
			_ = os.WriteFile(path, []byte(text), 0o666)
			if err := os.Chtimes(path, at, at); err != nil {
				t.Fatal(err)
			}
		}
		write(".beads/metadata.json", `{"dolt_mode":"`+c.mode+`","dolt_database":"t"}`, wrote)
		write(".beads/issues.jsonl", "\n", wrote.Add(c.exported))
		write(c.database+"/.dolt/noms/"+doltJournal, string(journal), wrote.Add(time.Hour))
		src, _ := Locate(root)
		if lag := new(LagChecker).Check(src, ""); (lag != nil && lag.Sure) != c.lags {
			t.Errorf("%s: got %v", c.name, lag)
		}
	}
}
