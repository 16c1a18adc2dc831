package keep

type memory struct{ steps Steps }

func newMemory(steps Steps) *memory { return &memory{steps} }
func (m *memory) load(int)          {}
func (m *memory) redone(int)        {}
func (m *memory) compute(id int) {
	record := Record{Inputs: inputs.watch(m.steps[id].run)}
	for _, v := range m.steps[id].Variables {
		record.Variables = append(record.Variables, Description{Name: v.Name, Unkept: "-"})
	}
	_ = writeGob(plan.Dir.file(id, "record"), record)
}
