package process

import (
	"slices"
	"strings"
)

// childEnv drops inherited secrets and marks the child as an agent. The mark
// comes last because the last of two equal names wins.
func childEnv(inherited, added []string) []string {
	return slices.Concat(slices.DeleteFunc(inherited, isSecret), added, []string{"CAIRN_ACTOR=agent"})
}

func isSecret(pair string) bool {
	name, _, _ := strings.Cut(strings.ToUpper(pair), "=")
	return strings.HasPrefix(name, "CAIRN_") && name != "CAIRN_WORKSPACE" ||
		strings.Contains(name, "API_KEY") ||
		strings.HasSuffix(name, "_ADMIN_KEY") ||
		strings.HasSuffix(name, "_TOKEN")
}

// Pairs turns variables into the NAME=value form that Spec.Env takes.
func Pairs(variables map[string]string) []string {
	pairs := make([]string, 0, len(variables))
	for name, value := range variables {
		pairs = append(pairs, name+"="+value)
	}
	return pairs
}
