package apitest

import (
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// Every exported name, fields and methods too, has an example of its own or is used in one.
func TestEveryNameIsInAnExample(t *testing.T) {
	t.Parallel()
	needGoCommand(t)
	files := token.NewFileSet()
	examples := must(parser.ParseFile(files, root+"examples_test.go", nil, 0))
	info := &types.Info{Uses: map[*ast.Ident]types.Object{}}
	config := types.Config{Importer: importer.ForCompiler(files, "gc", exportData(t, examples))}
	imports := must(config.Check("astar_test", files, []*ast.File{examples}, info)).Imports()
	library := imports[slices.IndexFunc(imports, func(p *types.Package) bool { return p.Name() == "astar" })]
	used := map[types.Object]bool{}
	for _, object := range info.Uses {
		used[originOf(object)] = true
	}
	for _, name := range library.Scope().Names() {
		object := library.Scope().Lookup(name)
		if !object.Exported() {
			continue
		}
		members := membersOf(object)
		if !used[object] && !slices.ContainsFunc(members, func(m types.Object) bool { return used[m] }) {
			t.Errorf("no example has %s", name)
		}
		for _, member := range members {
			if member.Exported() && !used[member] {
				t.Errorf("no example has %s.%s", name, member.Name())
			}
		}
	}
}

// exportData finds the compiled form of what a file imports, which is far quicker to
// read than its source.
func exportData(t *testing.T, file *ast.File) importer.Lookup {
	args := []string{"list", "-export", "-f", "{{.ImportPath}} {{.Export}}"}
	for _, spec := range file.Imports {
		args = append(args, must(strconv.Unquote(spec.Path.Value)))
	}
	compiled := map[string]string{}
	for line := range strings.Lines(runGo(t, args...)) {
		path, export, _ := strings.Cut(strings.TrimSpace(line), " ")
		compiled[path] = export
	}
	return func(path string) (io.ReadCloser, error) { return os.Open(compiled[path]) }
}

// originOf returns the declared field or method that the instances of a generic type share.
func originOf(object types.Object) types.Object {
	switch object := object.(type) {
	case *types.Var:
		return object.Origin()
	case *types.Func:
		return object.Origin()
	}
	return object
}

// membersOf returns the methods and fields of a type.
func membersOf(object types.Object) (members []types.Object) {
	named, isNamed := object.Type().(*types.Named)
	if _, isType := object.(*types.TypeName); !isType || !isNamed {
		return nil
	}
	for method := range named.Methods() {
		members = append(members, method)
	}
	if fields, isStruct := named.Underlying().(*types.Struct); isStruct {
		for field := range fields.Fields() {
			members = append(members, field)
		}
	}
	return members
}
