package memory

// GrowStack gives the calling goroutine the stack that a command will need. Growing it later, in steps,
// walks every frame, and so faults in the tables of each function: a twentieth of a short run.
//
//go:noinline
func GrowStack() {
	var frame [24 << 10]byte
	use(&frame)
}

//go:noinline
func use(*[24 << 10]byte) {}
