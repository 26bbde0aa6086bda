// Readlogs reads files into memory and does nothing with them.
package main

import "os"

func main() {
	for _, path := range os.Args[1:] {
		if _, err := os.ReadFile(path); err != nil {
			os.Exit(1)
		}
	}
}
