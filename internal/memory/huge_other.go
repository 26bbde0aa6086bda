//go:build !linux

package memory

const hasHugePages = false

func (span) advise(bool) {}
