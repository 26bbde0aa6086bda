package memory

import "golang.org/x/sys/unix"

const hasHugePages = true

// advise asks for huge pages in the span, or for no more of them. It changes no byte, whatever the span holds by now.
func (s span) advise(huge bool) {
	advice := uintptr(unix.MADV_NOHUGEPAGE)
	if huge {
		advice = unix.MADV_HUGEPAGE
	}
	_, _, _ = unix.Syscall(unix.SYS_MADVISE, s.start, s.size, advice)
}
