export const SAMPLE = {
  title: "The night train",
  chapters: [
    {
      title: null,
      text: `In spite of the rain, Nora set out for the station on foot. She had put the journey off for years, and now that she had made up her mind, she did not want to give it up for the sake of dry shoes.

The train was late, of course. To pass the time she took out her phrase book, came across a word she did not know, and looked it up. It turned out to mean “homesick”. By and large, she thought, it was a good thing to find out in advance.

“You might as well sit down,” said an old man on the bench. “It shows up sooner or later. I take the delay into account, and bring a sandwich along just in case.”

They got along at once. He had been taking care of the station garden ever since he retired, and from time to time he broke off to point out a rose. When the train pulled in at last, she was no longer in a hurry at all.`,
    },
  ],
};
