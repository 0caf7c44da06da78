// Lists what is wrong with the drawings on the page, going by the browser's own boxes.
() => {
  const faults = document.documentElement.scrollWidth > innerWidth ? ["the page scrolls sideways"] : [];
  for (const drawing of document.querySelectorAll(".sentence svg")) {
    const frame = drawing.getBoundingClientRect();
    const shapes = [...drawing.querySelectorAll(".box, .label, .words tspan")].map((shape) => {
      const outline = (shape.querySelector("rect") ?? shape).getBoundingClientRect();
      const text = (shape.querySelector("text") ?? shape).getBoundingClientRect();
      if (text.width > outline.width + 1) faults.push(`${shape.textContent} is wider than its box`);
      if (outline.left < frame.left - 2 || outline.right > frame.right + 2 || outline.top < frame.top - 4) {
        faults.push(`${shape.textContent} is outside the drawing`);
      }
      return [shape.textContent, outline];
    });
    shapes.forEach(([name, a], index) => {
      for (const [other, b] of shapes.slice(0, index)) {
        const across = Math.min(a.right, b.right) - Math.max(a.left, b.left);
        const down = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
        if (across > 2 && down > 2) faults.push(`${name} overlaps ${other}`);
      }
    });
  }
  return faults;
}
