package index

import "strconv"

// RootID returns the id for an issue without a parent that a number, 0 or more,
// picks. It may be taken. The choice stays a thousand times the project, so
// that two clones seldom pick the same id between syncs.
func (ix *Index) RootID(prefix string, number int64) string {
	space := int64(36 * 36 * 36 * 36)
	for space < 1000*int64(ix.Size()) {
		space *= 36
	}
	// The leading 1 pads the number, and is dropped.
	return prefix + "-" + strconv.FormatInt(space+number%space, 36)[1:]
}
