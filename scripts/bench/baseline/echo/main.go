// Echo is the least that a server can cost. It answers every line on a
// connection with the connection's first line. Its listener is descriptor 3.
package main

import (
	"bufio"
	"net"
	"os"
)

func main() {
	listener, err := net.FileListener(os.NewFile(3, "listener"))
	for err == nil {
		var conn net.Conn
		conn, err = listener.Accept()
		if err == nil {
			go serve(conn)
		}
	}
	os.Exit(1)
}

func serve(conn net.Conn) {
	defer conn.Close()
	lines := bufio.NewReader(conn)
	reply, err := lines.ReadBytes('\n')
	for err == nil {
		if _, err = conn.Write(reply); err == nil {
			_, err = lines.ReadSlice('\n')
		}
	}
}
