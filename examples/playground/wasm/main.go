//go:build js && wasm

// Wasm gives the page's worker a scene, as two functions: run and report.
package main

import (
	"encoding/json"
	"syscall/js"

	"github.com/astar/astar/examples/playground/scene"
)

func main() {
	s := scene.New()
	exports := js.Global().Get("Object").New()
	// js.FuncOf dictates the type of these functions.
	exports.Set("run", js.FuncOf(func(_ js.Value, args []js.Value) any {
		run(s, args[0].String(), args[1])
		return nil
	}))
	exports.Set("report", js.FuncOf(func(js.Value, []js.Value) any {
		return report(s)
	}))
	js.Global().Call("ready", exports)
	select {}
}

// run carries out a command in JSON, with the bytes of its file.
func run(s *scene.Scene, text string, file js.Value) {
	var command scene.Command
	if err := json.Unmarshal([]byte(text), &command); err != nil {
		panic(err) // only the page's own script writes commands
	}
	command.File = make([]byte, file.Length())
	js.CopyBytesToGo(command.File, file)
	s.Do(command)
}

// report returns an array: the report in JSON, and then its pictures.
func report(s *scene.Scene) js.Value {
	r := s.Report()
	text, err := json.Marshal(r)
	if err != nil {
		panic(err) // a report holds nothing that JSON cannot
	}
	reply := js.Global().Get("Array").New()
	reply.Call("push", string(text))
	for _, pixels := range r.Pictures {
		array := js.Global().Get("Uint8ClampedArray").New(len(pixels))
		js.CopyBytesToJS(array, pixels)
		reply.Call("push", array)
	}
	return reply
}
