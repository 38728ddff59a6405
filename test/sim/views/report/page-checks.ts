/** The controls that a finger would miss. */
export function smallTargets(page) {
  return page.$$eval('button, input, select, summary, #overview', (controls) =>
    controls
      .filter((control) => control.checkVisibility())
      .filter((control) => Math.min(control.offsetWidth, control.offsetHeight) < 44)
      .map((control) => control.outerHTML),
  );
}

/** The pairs of level labels or titles of axes that overlap within a chart. */
export function collidingLabels(page) {
  return page.$$eval('figure svg', (charts) =>
    charts.flatMap((chart) => {
      const labels = [...chart.querySelectorAll('.role-axis text')]
        .filter(
          (label) => label.getAttribute('opacity') !== '0' && !/rotate\(3[12]0\)/.test(label.getAttribute('transform')),
        )
        .map((label) => ({ text: label.textContent, box: label.getBoundingClientRect() }));
      const overlap = (a, b) =>
        Math.min(a.right, b.right) - Math.max(a.left, b.left) > 0 &&
        Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 2;
      return labels.flatMap((a, index) =>
        labels
          .slice(index + 1)
          .filter((b) => overlap(a.box, b.box))
          .map((b) => `${a.text} and ${b.text}`),
      );
    }),
  );
}

/** The texts whose contrast with what lies behind them is below 3.5. Names on bars have colours of their own. */
export function faintTexts(page) {
  return page.evaluate(() => {
    const luminance = (colour) => {
      const [red, green, blue] = colour.match(/[\d.]+/g).map((part) => Math.exp(2.2 * Math.log(part / 255)));
      return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
    };
    const behind = (node) => {
      const colour = getComputedStyle(node).backgroundColor;
      const sheet = node.tagName === 'svg' && node.querySelector(':scope > rect');
      if (sheet) {
        return getComputedStyle(sheet).fill;
      }
      return colour === 'rgba(0, 0, 0, 0)' ? behind(node.parentElement) : colour;
    };
    return [...document.querySelectorAll('main *')]
      .filter((node) => node.checkVisibility() && [...node.childNodes].some((child) => child.data?.trim()))
      .filter((node) => !['#ffffff', '#111111'].includes(node.getAttribute('fill')))
      .filter((node) => {
        const ratio =
          luminance(getComputedStyle(node)[node.tagName === 'text' ? 'fill' : 'color']) / luminance(behind(node));
        return Math.max(ratio, 1 / ratio) < 3.5;
      })
      .map((node) => node.textContent);
  });
}
