package shell

import (
	"syscall"
	"time"
)

// patience bounds the wait for a process that SIGKILL does not end: another user's, or one stuck in the kernel.
const patience = 5 * time.Second

// sweep ends the process group and all else that is below this process.
func sweep(group int, grace time.Duration) {
	s := sweeper{group: group}
	if grace > 0 {
		s.send(syscall.SIGTERM, grace)
	}
	s.send(syscall.SIGKILL, patience)
}

type sweeper struct {
	// group is 0 once it is empty, since its number may then be given to another.
	group int
}

// send signals the group, and each process outside it as that becomes a child,
// until nothing is left or the time is up. Only children are signalled by pid:
// theirs cannot be reused before they are reaped. A process that ends hands its
// own children on, so the whole tree is reached.
func (s *sweeper) send(sig syscall.Signal, limit time.Duration) {
	if s.done() {
		return
	}
	if s.group != 0 {
		_ = syscall.Kill(-s.group, sig) // done tells whether it worked
	}
	// Many programs take a second SIGTERM as the order to skip their clean-up.
	asked := map[int]bool{}
	for began := time.Now(); !s.done() && time.Since(began) < limit; time.Sleep(min(time.Millisecond+time.Since(began)/20, 50*time.Millisecond)) {
		for _, pid := range children() {
			if group, _ := syscall.Getpgid(pid); sig == syscall.SIGKILL || group != s.group && !asked[pid] {
				_ = syscall.Kill(pid, sig) // done tells whether it worked
				asked[pid] = true
			}
		}
	}
}

func (s *sweeper) done() bool {
	_, left := reap(0)
	if s.group != 0 && syscall.Kill(-s.group, 0) != nil {
		s.group = 0
	}
	return !left && s.group == 0
}
