package binding

import (
	"slices"

	"github.com/amiroll/amiroll/internal/fleet"
)

// MovedParameters names an SSM-typed parameter, other than the AMI's, that any update would now change.
// values holds the present value of each key; one that is absent is not judged.
func MovedParameters(w fleet.Workload, values map[string]string) *fleet.Problem {
	if w.Stack == nil {
		return nil
	}
	for _, stack := range slices.Concat([]fleet.Stack{*w.Stack}, w.Nested) {
		for _, parameter := range stack.Parameters {
			now, known := values[parameter.Value]
			if !known || parameter.Resolved == "" || masked(parameter.Resolved) || now == parameter.Resolved {
				continue
			}
			if !isDriven(w, stack, parameter) && !slices.Contains(w.Unused[stack.ID], parameter.Name) {
				return problem("parameter-moved", deployMoved,
					"parameter %s of %s reads %s, whose value has changed since the stack was deployed; any update would take it too",
					parameter.Name, stack.Name, parameter.Value)
			}
		}
	}
	return nil
}

const deployMoved = "Update the stack yourself to take the new value, or put the old value back in SSM."

func masked(value string) bool { return value == "****" }

// isDriven reports whether an image reference sets a parameter: the root's by name, a nested stack's by the key passed down to it.
func isDriven(w fleet.Workload, stack fleet.Stack, parameter fleet.StackParameter) bool {
	for _, member := range w.Members {
		for _, ref := range member.ImageRefs {
			driver, _ := parameterNamed(w.Stack.Parameters, ref.Parameter)
			switch {
			case ref.Binding != fleet.SSMParameter:
			case stack.ID == w.Stack.ID && ref.Parameter == parameter.Name:
				return true
			case stack.ID != w.Stack.ID && driver.Resolved == "" && ref.Key == parameter.Value:
				return true
			}
		}
	}
	return false
}
