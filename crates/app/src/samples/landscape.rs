//! Draws the sample pictures, so that the binary carries none.

use image::{Rgb, RgbImage};

const WIDTH: u32 = 900;
const HEIGHT: u32 = 600;
const RIDGES: u8 = 4;
const SUN_RADIUS: f32 = 0.08;

type Color = [u8; 3];

/// Hills under a sun. Places are shares of the picture's height.
pub(super) struct Landscape {
    pub zenith: Color,
    pub horizon: Color,
    pub ground: Color,
    pub sun: (f32, f32),
}

impl Landscape {
    pub fn draw(&self) -> RgbImage {
        let mut picture = RgbImage::new(WIDTH, HEIGHT);
        let share = |pixels: u32| pixels as f32 / HEIGHT as f32;
        for column in 0..WIDTH {
            let x = share(column);
            let ridges: Vec<(f32, Color)> =
                (1..=RIDGES).map(|ridge| self.ridge(ridge, x)).collect();
            for row in 0..HEIGHT {
                let y = share(row);
                let mut color = mix(self.zenith, self.horizon, y * 1.6);
                let into_sun = SUN_RADIUS - (x - self.sun.0).hypot(y - self.sun.1);
                for (depth, paint) in [(into_sun, [255, 248, 225])]
                    .into_iter()
                    .chain(ridges.iter().map(|(top, paint)| (y - top, *paint)))
                    .filter(|(depth, _)| *depth > 0.0)
                {
                    // A shape's first pixel is blended, which smooths its edge.
                    color = mix(color, paint, depth * HEIGHT as f32);
                }
                picture.put_pixel(column, row, Rgb(color));
            }
        }
        picture
    }

    /// Its top at `x`, and its color, which is hazier the farther it is.
    fn ridge(&self, ridge: u8, x: f32) -> (f32, Color) {
        let (place, nearness) = (f32::from(ridge), f32::from(ridge) / f32::from(RIDGES));
        let phase = place * 2.3 + self.sun.0 * 9.0;
        let waves = 0.05 * (x * 3.1 + phase).sin() + 0.02 * (x * 8.3 + phase * 1.7).sin();
        (0.42 + 0.11 * place + waves, mix(self.horizon, self.ground, nearness))
    }
}

fn mix(from: Color, to: Color, share: f32) -> Color {
    let share = share.clamp(0.0, 1.0);
    let part = |at: usize| (f32::from(from[at]) * (1.0 - share) + f32::from(to[at]) * share) as u8;
    [part(0), part(1), part(2)]
}
