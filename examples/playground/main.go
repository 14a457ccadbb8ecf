// Playground builds the library as WebAssembly and serves a page on which to
// paint a map and watch A* search it. It needs only Go and a browser.
//
//	go run ./examples/playground [-port 8080]
//	go run ./examples/playground -out folder
package main

import (
	"embed"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing/fstest"
)

//go:embed site
var pages embed.FS

const wasmPackage = "github.com/astar/astar/examples/playground/wasm"

func main() {
	log.SetFlags(0)
	port := flag.Int("port", 0, "the port to serve on (default any free one)")
	folder := flag.String("out", "", "write the site to this `folder`, for static hosting, and exit")
	flag.Parse()
	if err := run(*folder, *port); err != nil {
		log.Fatal("playground: ", err)
	}
}

func run(folder string, port int) error {
	site, err := build()
	if err != nil {
		return err
	}
	if folder != "" {
		return write(site, folder)
	}
	return serve(site, port)
}

// build returns the site: the pages, the program, and Go's own loader for it.
func build() (fstest.MapFS, error) {
	scratch, err := os.MkdirTemp("", "playground")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	program := filepath.Join(scratch, "astar.wasm")
	if _, err := goTool("build", "-trimpath", "-ldflags=-s -w", "-o", program, wasmPackage); err != nil {
		return nil, fmt.Errorf("%w; run this in a checkout of the library, or in a module that uses it", err)
	}
	root, err := goTool("env", "GOROOT")
	if err != nil {
		return nil, err
	}
	site := fstest.MapFS{}
	for _, file := range []string{program, filepath.Join(root, "lib", "wasm", "wasm_exec.js")} {
		data, err := os.ReadFile(file)
		if err != nil {
			return nil, err
		}
		site[filepath.Base(file)] = &fstest.MapFile{Data: data}
	}
	files, err := fs.ReadDir(pages, "site")
	for _, file := range files {
		data, _ := pages.ReadFile("site/" + file.Name()) // it has just been listed
		site[file.Name()] = &fstest.MapFile{Data: data}
	}
	return site, err
}

// goTool runs the go command for WebAssembly, beside this program's source.
func goTool(args ...string) (string, error) {
	command := exec.Command("go", args...)
	command.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm")
	command.Stderr = os.Stderr
	// Under -trimpath the source has no folder, and go looks in the current module.
	_, source, _, _ := runtime.Caller(0)
	if filepath.IsAbs(source) {
		command.Dir = filepath.Dir(source)
	}
	output, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("go %s: %w", args[0], err)
	}
	return strings.TrimSpace(string(output)), nil
}

func write(site fstest.MapFS, folder string) error {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	for name, file := range site {
		if err := os.WriteFile(filepath.Join(folder, name), file.Data, 0o666); err != nil {
			return err
		}
	}
	fmt.Println("Wrote the site to", folder)
	return nil
}

func serve(site fs.FS, port int) error {
	listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", port))
	if err != nil {
		return err
	}
	fmt.Printf("Open http://%s/\n", listener.Addr())
	return http.Serve(listener, http.FileServerFS(site))
}
