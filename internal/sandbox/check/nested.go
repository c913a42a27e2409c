package check

import "github.com/amiroll/amiroll/internal/sandbox/scenario"

// nestedFile is a nested stack's template as it was deployed, and as its URL now holds it. While they differ, a rollout may end for that.
type nestedFile struct{ deployed, stored string }

func deployedFrom(stack scenario.Stack) map[string]nestedFile {
	files := map[string]nestedFile{}
	for name, file := range stack.Nested {
		files[name] = nestedFile{file.Text, file.Text}
	}
	return files
}

func (r *replay) nestedEdited(edit scenario.NestedTemplate) {
	if r.nested[edit.Stack] == nil {
		r.nested[edit.Stack] = deployedFrom(r.account.Scenario.Stacks[edit.Stack])
	}
	r.setNested(edit.Stack, edit.Name, nestedFile{r.nested[edit.Stack][edit.Name].deployed, edit.Template.Text})
}

// nestedDeployed is for an update, which takes each edit, and for the stack's deletion.
func (r *replay) nestedDeployed(stack string) {
	for name, file := range r.nested[stack] {
		r.setNested(stack, name, nestedFile{file.stored, file.stored})
	}
}

func (r *replay) setNested(stack, name string, file nestedFile) {
	r.nested[stack][name] = file
	r.noteStanding(r.workloads[stack], hindered, "nested "+name, file.stored != file.deployed)
}
