// Appendline is the least that a durable write can cost: it appends one line to a file and syncs it.
package main

import "os"

func main() {
	file, err := os.OpenFile(os.Args[1], os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	if err == nil {
		_, err = file.WriteString(os.Args[2] + "\n")
	}
	if err != nil || file.Sync() != nil {
		os.Exit(1)
	}
}
