package runner

import (
	"bytes"
	"context"
	"os"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/request"
)

// process is known by its start time too, since a pid is used again.
type process struct {
	pid   int
	start string
}

// endLeftovers ends the processes whose environment has an entry that starts with agents, and all below them, and
// waits for the gits that have the entry gits. An agent's supervisor has done the first, unless it was killed too.
// The environment passes to all that an agent starts, which no list of pids could. This needs /proc.
func endLeftovers(ctx context.Context, agents, gits string) error {
	asked := map[process]bool{}
	for began := time.Now(); time.Since(began) < 6*grace; {
		var left []process
		below, hasGit := map[int][]process{}, false
		entries, _ := os.ReadDir("/proc")
		for _, entry := range entries {
			pid, _ := strconv.Atoi(entry.Name())
			p, parent := lookUp(pid)
			switch {
			case p.pid == 0 || pid == os.Getpid():
			case isGit(pid) && hasEntry(pid, gits+"\x00"):
				hasGit = true
			case asked[p] || hasEntry(pid, agents):
				left = append(left, p)
			default:
				below[parent] = append(below[parent], p)
			}
		}
		if len(left) == 0 && !hasGit {
			break
		}
		for i := 0; i < len(left); i++ {
			p := left[i]
			left = append(left, below[p.pid]...)
			// A supervisor that lives is given the time to finish its own sweep.
			if time.Since(began) > grace+time.Second {
				p.signal(syscall.SIGKILL)
			} else if !asked[p] {
				p.signal(syscall.SIGTERM)
			}
			asked[p] = true
		}
		if err := request.Pause(ctx, 20*time.Millisecond); err != nil {
			return err
		}
	}
	return nil
}

func procFile(pid int, name string) []byte {
	data, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/" + name) // it has ended, or is another user's
	return data
}

// lookUp returns no process for one that has ended, reaped or not.
func lookUp(pid int) (p process, parent int) {
	// These count from the field after the name, which may hold any character.
	const state, ppid, startTime = 0, 1, 19
	stat := procFile(pid, "stat")
	fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	if len(fields) <= startTime || fields[state] == "Z" {
		return process{}, 0
	}
	parent, _ = strconv.Atoi(fields[ppid])
	return process{pid, fields[startTime]}, parent
}

// isGit leaves out the daemons that git starts, which live on.
func isGit(pid int) bool {
	return bytes.HasPrefix(procFile(pid, "cmdline"), []byte("git\x00-c\x00"))
}

func hasEntry(pid int, start string) bool {
	return bytes.Contains(append([]byte{0}, procFile(pid, "environ")...), []byte("\x00"+start))
}

// signal looks again once it has a handle on the process, so that it cannot hit one that has since got the pid.
func (p process) signal(sig syscall.Signal) {
	if handle, err := os.FindProcess(p.pid); err == nil {
		if now, _ := lookUp(p.pid); now == p {
			_ = handle.Signal(sig) // the next look tells
		}
		_ = handle.Release()
	}
}
